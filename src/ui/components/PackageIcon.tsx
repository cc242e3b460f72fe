import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { readIcon } from '../../actions/readIcon.ts';
import type { PackageId } from '../../olm/packages.ts';
import { isV1 } from '../../olm/v1/types.ts';
import { useHost } from '../host.ts';

interface Props {
  id: PackageId;
  /** A namespace from which this user sees the package, if not its catalog's. */
  seenFrom?: string;
  version?: string;
}

/** The console's Content-Security-Policy allows data: images, but not blob: ones. */
function dataUrl({ bytes, type }: { bytes: ArrayBuffer; type: string }): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(new Blob([bytes], { type }));
  });
}

/** Always an `img`, in which an SVG runs no script. */
export function PackageIcon({ id, seenFrom, version = '' }: Props) {
  const { client, readOffer, iconUrl } = useHost();
  const { name, catalog } = id;
  const namespace = isV1(id) ? undefined : (seenFrom ?? id.catalogNamespace);
  const served = namespace === undefined ? undefined : iconUrl?.(namespace, name, version);
  const { data } = useQuery({
    queryKey: ['icon', namespace ?? catalog, name, version],
    queryFn: async ({ signal }) =>
      namespace === undefined
        ? readOffer('icon', id)
        : dataUrl(await readIcon(client, namespace, name, signal)),
    enabled: !served,
    staleTime: Infinity,
    gcTime: 60_000,
    refetchInterval: false,
  });
  const url = served ?? data;
  const [broken, setBroken] = useState<string>();
  return !url || broken === url ? (
    <LetterIcon name={name} />
  ) : (
    <img
      className="oh-icon"
      src={url}
      alt=""

      decoding="async"
      onError={() => setBroken(url)}
    />
  );
}

export function LetterIcon({ name }: { name: string }) {
  return (
    <span className="oh-icon oh-icon--letter" aria-hidden>
      {name.charAt(0)}
    </span>
  );
}
