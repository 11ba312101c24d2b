import type { VNode } from 'preact';
import { money } from '../shared/format.js';
import { type Price, RATES } from './billing-api.js';

/** "$0.00" would look like a price, where perhaps none is set. */
export function cost(amount: { amountMicros: string; currency: string }): string {
  return amount.amountMicros === '0' ? 'No charge' : money(amount);
}

export function PriceText({ price }: { price: Price | undefined }): VNode {
  if (price === undefined || price.unpriced) return <span class="muted">No price set</span>;
  const charged = RATES.filter(([rate]) => price[rate] !== '0');
  if (charged.length === 0) return <>Free</>;
  return (
    <>
      {charged.map(([rate, unit]) => (
        <div key={rate}>
          {money({ amountMicros: price[rate], currency: price.currency })} a million {unit}
        </div>
      ))}
    </>
  );
}
