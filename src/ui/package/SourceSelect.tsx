import { FormSelect, FormSelectOption } from '@patternfly/react-core';
import { useNavigate } from 'react-router';
import { catalogKey, idOf, type PackageId } from '../../olm/packages.ts';
import type { PackageManifest } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { useCatalog } from '../catalog/useCatalog.ts';
import { usePaths } from '../paths.ts';

const labelOf = (id: Omit<PackageId, 'name'>, title: string | undefined) =>
  title ? `${title} (${catalogKey(id)})` : catalogKey(id);

/** Where several catalogs offer the package, it leads to the page of another's. */
export function SourceSelect({ manifest }: { manifest: PackageManifest }) {
  const paths = usePaths();
  const navigate = useNavigate();
  const id = idOf(manifest);
  const offers = useCatalog().data?.result.packages.filter(({ name }) => name === id.name) ?? [];
  if (offers.length < 2) return labelOf(id, manifest.status.catalogSourceDisplayName);
  return (
    <FormSelect
      aria-label={t('Source')}
      value={paths.package(id)}
      onChange={(_event, path) => void navigate(path)}
    >
      {offers.map((offer) => (
        <FormSelectOption
          key={catalogKey(offer)}
          value={paths.package(offer)}
          label={labelOf(offer, offer.source)}
        />
      ))}
    </FormSelect>
  );
}
