import { lookup } from 'node:dns';
import { BlockList, isIPv6, type LookupFunction } from 'node:net';

/** Clouds serve their credentials here, and no receiver has a reason to. */
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10', 'fd00:ec2::/32'];

const PRIVATE = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  '::/96',
  '64:ff9b::/32',
  'fc00::/7',
  'fec0::/10',
  'ff00::/8',
];

export class ForbiddenAddressError extends Error {
  constructor(address: string) {
    super(`A webhook may not go to the internal address ${address}.`);
  }
}

/** Which addresses a webhook may connect to. An IPv4 rule also covers its IPv6 spelling. */
export class AddressPolicy {
  private readonly forbidden = new BlockList();

  constructor(allowPrivate: boolean) {
    for (const range of allowPrivate ? LINK_LOCAL : [...LINK_LOCAL, ...PRIVATE]) {
      const [network = '', bits] = range.split('/');
      this.forbidden.addSubnet(network, Number(bits), familyOf(network));
    }
  }

  allows(address: string): boolean {
    return !this.forbidden.check(address, familyOf(address));
  }

  /** Checks the very addresses that the socket will use, so a name cannot change in between. */
  readonly lookup: LookupFunction = (hostname, options, done) => {
    lookup(hostname, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const refused = addresses.find((address) => !this.allows(address));
      done(refused === undefined ? null : new ForbiddenAddressError(refused), found, family);
    });
  };
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
