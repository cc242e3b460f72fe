import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { readIcon } from '../../actions/readIcon';
import { useHost } from '../host';

interface Props {
  /** Any namespace from which this user sees the package. */
  namespace: string;
  name: string;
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
export function PackageIcon({ namespace, name, version = '' }: Props) {
  const { client, iconUrl } = useHost();
  const { data } = useQuery({
    queryKey: ['icon', namespace, name, version],
    queryFn: async ({ signal }) => dataUrl(await readIcon(client, namespace, name, signal)),
    enabled: !iconUrl,
    staleTime: Infinity,
    gcTime: 60_000,
    refetchInterval: false,
  });
  const url = iconUrl?.(namespace, name, version) ?? data;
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
