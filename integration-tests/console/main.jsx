// As much of the OpenShift console as a plugin can tell: its real loader, shared modules, and fetch.
import '@patternfly/react-core/dist/styles/base.css';
import {
  PluginStore,
  PluginStoreProvider,
  useExtensions,
  useResolvedExtensions,
} from '@openshift/dynamic-plugin-sdk';
import i18next from 'i18next';
import * as React from 'react';
import { createRoot } from 'react-dom/client';
import * as ReactI18next from 'react-i18next';
import * as ReactRedux from 'react-redux';
import * as ReactRouter from 'react-router';

const BASE = '/console/';
const NAMESPACE = 'plugin__operator-hub';
window.SERVER_FLAGS = { basePath: BASE, olmLifecycleMetadata: true };

let state = { sdkCore: {}, project: '#ALL_NS#', tabObject: undefined };
const listeners = new Set();
const store = {
  getState: () => state,
  subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
};
window.setConsoleState = (changes) => {
  state = { ...state, ...changes };
  listeners.forEach((listener) => listener());
};
window.i18next = i18next;

async function consoleFetch(url, options) {
  const impersonated = state.sdkCore.impersonate?.name;
  const headers = {
    ...options.headers,
    ...(options.method !== 'GET' && !url.includes('://') && { 'X-CSRFToken': 'csrf' }),
    ...(impersonated && { 'Impersonate-User': impersonated }),
  };
  const response = await fetch(url, { ...options, headers });
  if (response.ok) return response;
  throw Object.assign(new Error(response.statusText), {
    code: response.status,
    json: await response.json().catch(() => undefined),
  });
}

/** As the console's: `n` opens the project menu and takes the focus, unless it seems to be typed into something. */
function NamespaceBar() {
  const [isOpen, setOpen] = React.useState(false);
  React.useEffect(() => {
    const onKeyUp = ({ key, target }) => {
      const isTyped =
        ['INPUT', 'TEXTAREA'].includes(target.nodeName) || ['textbox', 'code'].includes(target.role);
      if (key === 'n' && !isTyped) setOpen(true);
    };
    window.addEventListener('keyup', onKeyUp);
    return () => window.removeEventListener('keyup', onKeyUp);
  }, []);
  return isOpen && <input aria-label="Select project" autoFocus />;
}

// The console logs out a user from whom it sees no key.
window.keysSeen = 0;
window.addEventListener('keydown', () => window.keysSeen++);

const shared = {
  react: React,
  'react-router': ReactRouter,
  'react-i18next': ReactI18next,
  'react-redux': ReactRedux,
  '@openshift-console/dynamic-plugin-sdk': {
    consoleFetch,
    NamespaceBar,
    useActiveNamespace: function useActiveNamespace() {
      return [ReactRedux.useSelector(({ project }) => project)];
    },
  },
};

const plugins = new PluginStore({
  loaderOptions: {
    sharedScope: Object.fromEntries(
      Object.entries(shared).map(([name, module]) => [name, { 0: { get: async () => () => module } }]),
    ),
    entryCallbackSettings: { name: '__load_plugin_entry__' },
    customDependencyResolutions: { '@console/pluginAPI': '4.22.0' },
    transformPluginManifest: (manifest) => ({ ...manifest, baseURL: BASE + manifest.baseURL.slice(1) }),
  },
});
window.plugins = plugins;

function Console() {
  const [extensions] = useResolvedExtensions(useExtensions());
  const object = ReactRedux.useSelector(({ tabObject }) => tabObject);
  const ofType = (type) =>
    extensions.filter((extension) => extension.type === type).map(({ properties }) => properties);
  const Tab = ofType('console.tab/horizontalNav').find(({ model }) => model.kind === object?.kind)?.component;
  const Detail = ofType('console.dashboards/custom/overview/detail/item')[0]?.component ?? 'div';
  return (
    <>
      <nav>
        {ofType('console.navigation/href').map(({ id, name, href }) => (
          <ReactRouter.Link key={id} to={href}>
            {i18next.t(name.slice(1, -1))}
          </ReactRouter.Link>
        ))}
      </nav>
      <main style={{ height: '90vh', overflowY: 'auto' }}>
        <ReactRouter.Routes>
          {ofType('console.page/route').map(({ path, component: Page }) => (
            <ReactRouter.Route key={path} path={`${path}/*`} element={<Page />} />
          ))}
          <ReactRouter.Route path="dashboards" element={<Detail />} />
          <ReactRouter.Route path="*" element={Tab && <Tab obj={object} />} />
        </ReactRouter.Routes>
      </main>
    </>
  );
}

const english = await (await fetch(`${BASE}api/plugins/operator-hub/locales/en/${NAMESPACE}.json`)).json();
await i18next.use(ReactI18next.initReactI18next).init({
  lng: 'en',
  fallbackLng: 'en',
  nsSeparator: '~',
  keySeparator: false,
  interpolation: { escapeValue: false },
  resources: { en: { [NAMESPACE]: english } },
});
await plugins.loadPlugin(`${BASE}api/plugins/operator-hub/plugin-manifest.json`);
plugins.setFeatureFlags({ OPERATOR_HUB_OLM: true });

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <ReactRedux.Provider store={store}>
    <PluginStoreProvider store={plugins}>
      <ReactRouter.BrowserRouter basename={BASE}>
        <Console />
      </ReactRouter.BrowserRouter>
    </PluginStoreProvider>
  </ReactRedux.Provider>,
);
