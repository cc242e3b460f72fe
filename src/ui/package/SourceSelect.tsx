import { FormSelect, FormSelectOption } from '@patternfly/react-core';
import { useNavigate } from 'react-router';
import { catalogKey, type Package, type PackageId } from '../../model/package.ts';
import { t } from '../../text/translate.ts';
import { useCatalog } from '../catalog/useCatalog.ts';
import { usePaths } from '../paths.ts';

const labelOf = (id: Omit<PackageId, 'name'>, title: string | undefined) =>
  title ? `${title} (${catalogKey(id)})` : catalogKey(id);

/** Where several catalogs offer the package, it leads to the page of another's. */
export function SourceSelect({ offer }: { offer: Package }) {
  const paths = usePaths();
  const navigate = useNavigate();
  const offers = useCatalog().data?.result.packages.filter(({ name }) => name === offer.name) ?? [];
  if (offers.length < 2) return labelOf(offer, offer.catalogTitle);
  return (
    <FormSelect
      aria-label={t('Source')}
      value={paths.package(offer)}
      onChange={(_event, path) => void navigate(path)}
    >
      {offers.map((other) => (
        <FormSelectOption
          key={catalogKey(other)}
          value={paths.package(other)}
          label={labelOf(other, other.source)}
        />
      ))}
    </FormSelect>
  );
}
