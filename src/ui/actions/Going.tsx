import type { Proposal } from '../../engine/proposal.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { placeOf } from '../../review/evidence.ts';
import { t } from '../../text/translate.ts';

function ObjectList({ title, objects }: { title: string; objects: KubeObject[] }) {
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  return (
    <section aria-label={title} className="oh-wrap">
      <h2>
        <strong>{title}</strong>
      </h2>
      {kinds.map((kind) => (
        <div key={kind}>
          <span className="oh-subtle">{kind}</span>{' '}
          {objects
            .filter((object) => object.kind === kind)
            .map(placeOf)
            .join(', ')}
        </div>
      ))}
    </section>
  );
}

/** All that a proposal deletes, beside what it leaves where it says so. */
export function Going({ proposal: { goes, stays, steps } }: { proposal: Proposal }) {
  if (goes.length === 0) return null;
  return (
    <div className={stays && 'oh-columns'}>
      <ObjectList
        title={steps.some((step) => step.do === 'resubscribe') ? t('Deleted, and made again') : t('Goes')}
        objects={goes.map(({ object }) => object)}
      />
      {stays && <ObjectList title={t('Stays')} objects={stays} />}
    </div>
  );
}
