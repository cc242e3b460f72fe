// The classic script that the console loads on every page. It is built alone, and may import only types.
import type * as ReactModule from 'react';
import type * as Pages from './pages.tsx';

type ShareScope = Record<string, Record<string, { get: () => Promise<() => unknown> }> | undefined>;

/** Filled in by the build. */
declare const BUILD: {
  name: string;
  script: string;
  styles: string[];
  shared: string[];
  sharedGlobal: string;
};

const folder = (document.currentScript as HTMLScriptElement).src;
let shareScope: ShareScope = {};
let pages: Promise<typeof Pages> | undefined;

async function sharedModule(name: string): Promise<unknown> {
  const [provided] = Object.values(shareScope[name] ?? {});
  if (!provided) throw new Error(`This console does not share ${name}.`);
  return (await provided.get())();
}

function loadStyle(file: string): Promise<unknown> {
  const link = Object.assign(document.createElement('link'), {
    rel: 'stylesheet',
    href: new URL(file, folder).href,
  });
  return new Promise((resolve, reject) =>
    document.head.append(Object.assign(link, { onload: resolve, onerror: reject })),
  );
}

async function loadPages(): Promise<typeof Pages> {
  const modules = await Promise.all(
    BUILD.shared.map(async (name) => [name, await sharedModule(name)] as const),
  );
  Object.assign(window, { [BUILD.sharedGlobal]: Object.fromEntries(modules) });
  const script = import(/* @vite-ignore */ new URL(BUILD.script, folder).href) as Promise<typeof Pages>;
  await Promise.all([script, ...BUILD.styles.map(loadStyle)]);
  return script;
}

/** The console asks for every tab on any details page, so nothing more loads until one is shown. */
async function exposedModule() {
  const { createElement, lazy, Suspense } = (await sharedModule('react')) as typeof ReactModule;
  const onDemand = (name: keyof typeof Pages) => {
    const Component = lazy(async () => ({
      default: (await (pages ??= loadPages()))[name] as ReactModule.FC<object>,
    }));
    return (props: object) => createElement(Suspense, null, createElement(Component, props));
  };
  const exports = { Hub: onDemand('Hub'), StatusTab: onDemand('StatusTab'), Health: onDemand('Health') };
  return () => exports;
}

window.__load_plugin_entry__(BUILD.name, {
  init: (scope: ShareScope) => (shareScope = scope),
  get: exposedModule,
});
