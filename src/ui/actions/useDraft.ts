import { useState } from 'react';

/**
 * A form's content. It follows `live` until the user edits it. From then on `base` stays what they started
 * from, so that saving can merge their changes with anyone else's.
 */
export function useDraft<T>(live: T) {
  const [edited, setEdited] = useState<{ base: T; draft: T }>();
  const { base, draft } = edited ?? { base: live, draft: live };
  return {
    base,
    draft,
    edit: (next: T) => setEdited({ base, draft: next }),
    forget: () => setEdited(undefined),
  };
}
