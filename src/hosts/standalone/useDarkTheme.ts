import { useLayoutEffect, useSyncExternalStore } from 'react';
import { useStored } from './useStored.ts';

const system = matchMedia('(prefers-color-scheme: dark)');

function onSystemChange(listener: () => void): () => void {
  system.addEventListener('change', listener);
  return () => system.removeEventListener('change', listener);
}

/** Follows the system until the user chooses. */
export function useDarkTheme(): [boolean, (dark: boolean) => void] {
  const [stored, store] = useStored('theme');
  const prefersDark = useSyncExternalStore(onSystemChange, () => system.matches);
  const dark = stored ? stored === 'dark' : prefersDark;
  useLayoutEffect(() => {
    document.documentElement.classList.toggle('pf-v6-theme-dark', dark);
    document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
  }, [dark]);
  return [dark, (next) => store(next ? 'dark' : 'light')];
}
