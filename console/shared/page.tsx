import './page.css';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { explain } from './errors.js';
import { time } from './format.js';
import { Notice } from './notice.js';
import type { Data } from './use-data.js';

interface Titled {
  title: string;
  /** Stands under the title. */
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

interface Link {
  href: string;
  title: string;
}

export function Page({ title, about, actions, back, children }: Titled & { back?: Link }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // The link that led here is gone, and the keyboard's focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <section class="report">
      <div class="heading">
        <div>
          {back && <a href={back.href}>‹ {back.title}</a>}
          <h2 ref={heading} tabIndex={-1}>
            {title}
          </h2>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ title, about, actions, children }: Titled): VNode {
  return (
    <section class="card stack" aria-label={title}>
      <div class="heading">
        <div>
          <h3 tabIndex={-1}>{title}</h3>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function focusHeadingAbove(element: Element | null): void {
  element?.closest('section')?.querySelector<HTMLElement>('h2, h3')?.focus({ preventScroll: true });
}

/** Links to the parts of a page. `titles` is by subpath, where the first part's is empty. */
export function Tabs(props: {
  base: string;
  titles: Record<string, string>;
  current: string;
}): VNode {
  return (
    <nav class="tabs" aria-label="Parts of this page">
      {Object.entries(props.titles).map(([path, title]) => (
        <a
          key={path}
          href={path ? `${props.base}/${path}` : props.base}
          aria-current={path === props.current ? 'page' : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}

export function Tile({
  title,
  note,
  children,
}: {
  title: string;
  note?: string;
  children: string;
}): VNode {
  return (
    <div class="card">
      <dt>{title}</dt>
      <dd>{children}</dd>
      {note && <dd class="note">{note}</dd>}
    </div>
  );
}

/** Shows data once it has come, and says so if it is out of date. */
export function Loaded<T>({
  from,
  children,
}: {
  from: Data<T>;
  children: (data: T) => ComponentChildren;
}): VNode {
  const { data, error, loadedAt } = from;
  return (
    <>
      {error !== undefined && (
        <Notice>
          {explain(error)} {loadedAt && `What you see is from ${time(loadedAt)}.`}
        </Notice>
      )}
      {data !== undefined ? children(data) : error === undefined && <p class="muted">Loading…</p>}
    </>
  );
}
