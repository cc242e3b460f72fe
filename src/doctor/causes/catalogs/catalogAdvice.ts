import { nameOf, trueCondition } from '../../../kube/objects.ts';
import type { Channel } from '../../../model/package.ts';
import { upgradePath } from '../../../olm/classic/upgradePath.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, type Finding } from '../../finding.ts';
import { followedChannel, offerOf, type Subscribed } from '../../neighbourhood.ts';

const DEPRECATIONS = ['PackageDeprecated', 'ChannelDeprecated', 'BundleDeprecated'];

export function deprecated(operator: Subscribed): Finding[] {
  const { subscription } = operator;
  const holding = (types: string[]) => types.filter((type) => trueCondition(subscription, type));
  const types = holding(DEPRECATIONS).length > 0 ? holding(DEPRECATIONS) : holding(['Deprecated']);
  const evidence = types.flatMap((type) => quoteCondition(subscription, type));
  if (types.length === 0) return [];
  return [
    finding('deprecated', subscription, {
      message: t('The catalog has deprecated {{name}}, its channel or its version: {{message}}', {
        name: subscription.spec.name,
        message: sentences(...evidence.map(({ text }) => text.replace(/^olm\.\w+\/\S+: /, ''))),
      }),
      remedy: t("Nothing is blocked. Follow the catalog's advice."),
      evidence,
      affects: [operator],
    }),
  ];
}

/** OLM says AtLatestKnown, and nothing else, when no bundle of the channel replaces the installed one. */
export function noUpgradePath(exam: Examination, operator: Subscribed): Finding[] {
  const { subscription, csv } = operator;
  if (csv?.status?.phase !== 'Succeeded' || subscription.status?.state !== 'AtLatestKnown') return [];
  const offer = offerOf(exam, operator, true);
  const channel = offer && followedChannel(offer, subscription);
  const pathIn = (candidate: Channel) => upgradePath(candidate, nameOf(csv), csv.spec.version ?? '').kind;
  if (!channel || pathIn(channel) !== 'unknown') return [];
  const bridges = offer.channels
    .filter((other) => ['listed', 'skip'].includes(pathIn(other)))
    .map(({ name }) => name);
  return [
    finding('no-upgrade-path', subscription, {
      message: t(
        'Channel {{channel}} is at {{head}}, but nothing in it leads on from {{csv}}, so no upgrade comes.',
        { channel: channel.name, head: channel.head, csv: nameOf(csv) },
      ),
      remedy: sentences(
        bridges.length > 0 && t('Go through channel {{channels}} first.', { channels: listOf(bridges) }),
        t('Jump by uninstalling and installing only if the provider allows that.'),
      ),
      evidence: quote(subscription, 'status.state', subscription.status.state),
      affects: [operator],
    }),
  ];
}
