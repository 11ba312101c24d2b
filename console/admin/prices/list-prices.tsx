import type { VNode } from 'preact';
import type { Fanfold } from '../../shared/client.js';
import { Dialog, DialogButton } from '../../shared/dialog.js';
import { Field, type FormValues } from '../../shared/form.js';
import { Loaded, Page } from '../../shared/page.js';
import { Table } from '../../shared/table.js';
import { useData } from '../../shared/use-data.js';
import { PriceText } from '../../usage/price-text.js';
import { readCatalog } from '../admin-api.js';
import { PriceFields, ratesOf } from './price-fields.js';

export function ListPrices(): VNode {
  const catalog = useData(readCatalog, []);
  const { data, reload } = catalog;
  return (
    <Page
      title="List prices"
      about="For customers without a price of their own. A change applies to new requests."
      actions={
        data && (
          <DialogButton label="Price a new engine">
            <Dialog
              title="Price a new engine"
              submit="Save"
              reload={reload}
              act={(fanfold, values) => save(fanfold, values.text('engine'), values)}
            >
              <Field
                label="Engine"
                name="engine"
                hint="Price it before a worker publishes it, so that it is never free."
                required
              />
              <PriceFields currency={data.currency} />
            </Dialog>
          </DialogButton>
        )
      }
    >
      <Loaded from={catalog}>
        {({ engines, listPrices, currency }) => (
          <div class="card">
            <Table
              rows={engines.map((engine) => ({
                engine,
                price: listPrices.find((one) => one.engine === engine),
              }))}
              keyOf={({ engine }) => engine}
              empty="No worker has published an engine yet."
              columns={[
                { title: 'Engine', cell: ({ engine }) => engine },
                { title: 'Price', cell: ({ price }) => <PriceText price={price} /> },
                {
                  cell: ({ engine, price }) => (
                    <DialogButton label="Set price" subject={`of ${engine}`} class="quiet">
                      <Dialog
                        title={`List price of ${engine}`}
                        submit="Save"
                        reload={reload}
                        act={(fanfold, values) => save(fanfold, engine, values)}
                      >
                        <PriceFields currency={currency} price={price} />
                      </Dialog>
                    </DialogButton>
                  ),
                },
              ]}
            />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function save(fanfold: Fanfold, engine: string, values: FormValues): Promise<unknown> {
  return fanfold.call('PUT', `/v1/admin/prices/${encodeURIComponent(engine)}`, {
    body: ratesOf(values),
  });
}
