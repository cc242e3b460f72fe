import { useState } from 'react';
import { useHost } from '../host';

interface Props {
  /** Any namespace from which this user sees the package. */
  namespace: string;
  name: string;
  version?: string;
}

/** Always an `img`, in which an SVG runs no script. */
export function PackageIcon({ namespace, name, version = '' }: Props) {
  const url = useHost().iconUrl(namespace, name, version);
  const [broken, setBroken] = useState<string>();
  return broken === url ? (
    <span className="oh-icon oh-icon--letter" aria-hidden>
      {name.charAt(0)}
    </span>
  ) : (
    <img
      className="oh-icon"
      src={url}
      alt=""
      loading="lazy"
      decoding="async"
      onError={() => setBroken(url)}
    />
  );
}
