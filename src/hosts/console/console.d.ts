// The little of the console that the plugin uses. Its own type package would bring in a second PatternFly.

interface Window {
  SERVER_FLAGS: { basePath: string; olmLifecycleMetadata?: boolean };
  __load_plugin_entry__: (name: string, entry: object) => void;
}

declare module '@openshift-console/dynamic-plugin-sdk' {
  /** Adds the CSRF token and the impersonation headers, and throws on any status but 2xx and 304. */
  export function consoleFetch(url: string, options: RequestInit, timeoutMs: number): Promise<Response>;
  export function useActiveNamespace(): [string, (namespace: string) => void];
  export const NamespaceBar: import('react').FC;
}
