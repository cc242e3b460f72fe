import { useLayoutEffect } from 'react';
import { useStored } from './useStored';

/** Follows the system until the user chooses. */
export function useDarkTheme(): [boolean, (dark: boolean) => void] {
  const [stored, store] = useStored('theme');
  const dark = stored ? stored === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  useLayoutEffect(() => {
    document.documentElement.classList.toggle('pf-v6-theme-dark', dark);
    document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
  }, [dark]);
  return [dark, (next) => store(next ? 'dark' : 'light')];
}
