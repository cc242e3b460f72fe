import { useCallback, useState } from 'react';
import { NavigationType, useLocation, useNavigate, useNavigationType } from 'react-router';

type Changes = Record<string, string | string[] | undefined>;

/** Page state that lives in the URL. Changing it adds nothing to the history. */
export function useUrlParams(): [URLSearchParams, (changes: Changes) => void] {
  const { search, key } = useLocation();
  const navigate = useNavigate();
  const navigationType = useNavigationType();
  // The router updates later than an input needs its value, so edits are shown from here.
  const [shown, setShown] = useState({ key, params: new URLSearchParams(search) });
  if (shown.key !== key) {
    setShown({
      key,
      params: navigationType === NavigationType.Replace ? shown.params : new URLSearchParams(search),
    });
  }

  const change = useCallback(
    (changes: Changes) => {
      const params = new URLSearchParams(window.location.search);
      for (const [name, values] of Object.entries(changes)) {
        params.delete(name);
        for (const value of [values].flat()) if (value) params.append(name, value);
      }
      setShown((old) => ({ ...old, params }));
      void navigate({ search: params.toString() }, { replace: true });
    },
    [navigate],
  );
  return [shown.params, change];
}
