import { Alert } from '@patternfly/react-core';
import { Link } from 'react-router';
import type { Provider } from '../../model/installation.ts';
import { initializationOf } from '../../olm/bundle/wishes.ts';
import { resourceName } from '../../olm/classic/status/apis.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useHost } from '../host.ts';
import { useInstances } from '../instances/Instances.tsx';
import { ExternalLink } from '../package/ExternalLink.tsx';
import { usePaths } from '../paths.ts';

/** What the operator asks to be done first, until there is an instance of that kind. */
export function Initialization({
  csv,
  provider,
  targets,
}: {
  csv: Csv;
  provider: Provider;
  targets: string[];
}) {
  const paths = usePaths();
  const { objectPath } = useHost();
  const { link, api, resource } = initializationOf(csv);
  const name = api && resourceName(api);
  const { instances, loading, unread } = useInstances({ apis: name ? [{ name }] : [], targets });
  // A path is one of the console's own pages.
  const action =
    link && /^https?:\/\//.test(link) ? (
      <ExternalLink href={link}>{link}</ExternalLink>
    ) : link && objectPath && /^\/[\w-]/.test(link) ? (
      <Link to={link}>{link}</Link>
    ) : (
      name &&
      resource && (
        <Link to={paths.newInstance(name, provider, { first: 'yes', version: resource.apiVersion })}>
          {t('Review and create its {{kind}}', { kind: resource.kind })}
        </Link>
      )
    );
  return (
    action &&
    (!name || (!loading && instances.length + unread.length === 0)) && (
      <Alert
        variant="info"
        isInline
        component="h2"
        title={t('This operator needs one more step before it does anything')}
      >
        {action}
      </Alert>
    )
  );
}
