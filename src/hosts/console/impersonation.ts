import { useSelector } from 'react-redux';
import { fieldOf } from '../../text/json.ts';
import { t } from '../../text/translate.ts';

/**
 * The socket subprotocols of whoever is being impersonated. The console has no public API for this, so if
 * its state changes shape the plugin stops, instead of quietly watching as the admin.
 */
export function useImpersonation(): string[] | undefined {
  const known = useSelector((state) => fieldOf(state, 'sdkCore') !== undefined);
  const impersonated = useSelector((state) => fieldOf(state, 'sdkCore', 'impersonate'));
  const subprotocols = fieldOf(impersonated, 'subprotocols');
  if (known && !impersonated) return undefined;
  if (Array.isArray(subprotocols) && subprotocols.length > 0) return subprotocols as string[];
  throw new Error(t('This version of the console does not say whom it acts for.'));
}
