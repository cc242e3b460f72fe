import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { packageKey, type PackageId } from '../../model/package.ts';
import { useHost } from '../host.ts';

interface Props {
  id: PackageId;
  /** A namespace from which this user sees the package, if not its catalog's. */
  seenFrom?: string;
  version?: string;
}

/** Always an `img`, in which an SVG runs no script. */
export function PackageIcon({ id, seenFrom, version = '' }: Props) {
  const { catalogs } = useHost();
  const { name } = id;
  const ref = { ...id, seenFrom };
  const served = catalogs.iconUrl?.(ref, version);
  const { data } = useQuery({
    queryKey: ['icon', packageKey(id), seenFrom, version],
    queryFn: ({ signal }) => catalogs.read('icon', ref, signal),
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
