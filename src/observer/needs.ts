import type { Answer, Need } from '../doctor/examination.ts';
import { Crds, kindDefinedBy } from '../kube/kinds.ts';
import type { Lookup } from '../kube/lookup.ts';
import { hasCode, ignoring, messageOf } from '../kube/transport.ts';
import { brief } from '../olm/brief.ts';
import { NotInFile } from '../saved/fileLookup.ts';
import { t } from '../text/translate.ts';
import type { Question } from './view.ts';

/** How one of the doctor's needs is answered. What cannot be read is an answer too. */
export const questionOf = (need: Need): Question<Answer> => ({
  key: need.key,
  read: (lookup) =>
    answerTo(lookup, need).catch((error: unknown) => ({
      unread:
        hasCode(error, 403) && !(error instanceof NotInFile) ? t('You may not read this.') : messageOf(error),
    })),
  maxAgeMs: () => (need.what === 'review' ? 60_000 : need.routine ? 300_000 : 15_000),
  otherwise: {},
  lane: need.routine ? 'routine' : 'urgent',
});

async function answerTo(lookup: Lookup, need: Need): Promise<Answer> {
  switch (need.what) {
    case 'objects': {
      // An API that the cluster lacks has no objects.
      const objects = (await lookup.list(need.query).catch(ignoring(404))) ?? [];
      return { objects: need.query.view === 'brief' ? objects.map(brief) : objects };
    }
    case 'instances': {
      const crd = await lookup.find(Crds, need.crd);
      const kind = crd && kindDefinedBy(crd);
      // A dead conversion webhook fails the list, and is itself found from the CRD.
      const objects = kind && (await lookup.list({ kind, view: 'metadata' }).catch(ignoring(404, 429, 500)));
      return { objects: crd ? [brief(crd), ...(objects ?? [])] : [] };
    }
    case 'log':
      return { log: (await lookup.log(need.request).catch(ignoring(400, 404))) ?? '' };
    case 'review':
      // Reviewing takes more code than all the rest of the doctor, and few plans wait.
      return { concerns: await (await import('./planConcerns.ts')).planConcerns(lookup, need.plan) };
  }
}
