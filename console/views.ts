import type { ComponentType } from 'preact';
import type { Role } from './shell/session.js';
import { Translate } from './translate/translate.js';

export interface ViewProps {
  /** What follows the view's own path: `42` in `#customers/42`. Empty if nothing does. */
  subpath: string;
}

export interface View {
  /** Its address is `#<path>`. */
  path: string;
  title: string;
  role: Role;
  Component: ComponentType<ViewProps>;
}

/** In the order of the navigation. The first is the start page. */
export const VIEWS: [View, ...View[]] = [
  { path: 'translate', title: 'Translate', role: 'customer', Component: Translate },
];
