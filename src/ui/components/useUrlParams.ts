import { useCallback, useState } from 'react';
import { useLocation } from 'react-router';

type Changes = Record<string, string | string[] | undefined>;

/** Page state that lives in the URL. Changing it adds nothing to the history. */
export function useUrlParams(): [URLSearchParams, (changes: Changes) => void] {
  const { key } = useLocation();
  const fromUrl = () => ({ key, params: new URLSearchParams(location.search) });
  const [shown, setShown] = useState(fromUrl);
  if (shown.key !== key) setShown(fromUrl());

  const change = useCallback((changes: Changes) => {
    const url = new URL(location.href);
    for (const [name, values] of Object.entries(changes)) {
      url.searchParams.delete(name);
      for (const value of [values].flat()) if (value) url.searchParams.append(name, value);
    }
    // Past the router, which would render the whole host again on every keystroke.
    history.replaceState(history.state, '', url);
    setShown((old) => ({ ...old, params: url.searchParams }));
  }, []);
  return [shown.params, change];
}
