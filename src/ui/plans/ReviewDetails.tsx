import { Card, CardBody, CardTitle, Label, List, ListItem } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import type { CrdChange } from '../../review/crds.ts';
import type { OperatorReview, Review } from '../../review/review.ts';
import { someOf, t } from '../../text/translate.ts';
import { Facts } from '../components/Facts.tsx';
import { VerdictAlert } from './VerdictAlert.tsx';

const FIELDS_SHOWN = 15;

export function ReviewDetails({ review }: { review: Review }) {
  return review.operators.map((operator) => <OperatorChanges key={operator.csvName} operator={operator} />);
}

function OperatorChanges({ operator }: { operator: OperatorReview }) {
  const { csvName, replaces, reason, verdict, permissions, crds, images } = operator;
  const reasons = {
    asked: replaces ? t('replaces {{replaces}}', { replaces }) : t('asked for'),
    dependency: t('a dependency'),
    neighbour: replaces
      ? t("a neighbour's upgrade from {{replaces}}", { replaces })
      : t("a neighbour's install"),
  };
  const lines = (items: ReactNode[]) =>
    items.length > 0 && (
      <List>
        {items.map((item, index) => (
          <ListItem key={index}>{item}</ListItem>
        ))}
      </List>
    );
  const added = permissions.added.map(({ text, escalation }) => (
    <>
      {text}{' '}
      {escalation && (
        <Label isCompact status="warning">
          {escalation}
        </Label>
      )}
    </>
  ));
  const same = crds.filter(({ state }) => state === 'same').map(({ name }) => name);
  return (
    <Card isCompact component="section" aria-label={csvName}>
      <CardTitle component="h2">
        {csvName} <span className="oh-subtle">({reasons[reason]})</span>
      </CardTitle>
      <CardBody className="oh-stack">
        {verdict && <VerdictAlert verdict={verdict} />}
        <Facts
          facts={[
            [replaces ? t('It may now also') : t('It may'), lines(added)],
            [t('It may no longer'), lines(permissions.removed.map(({ text }) => text))],
            [t('CRDs'), lines(crds.filter(({ state }) => state !== 'same').map(describeCrd))],
            [t('CRDs that stay as they are'), someOf(same, 5)],
            [t('Images'), lines(images.added)],
            [t('Images no longer used'), lines(images.removed)],
          ]}
        />
      </CardBody>
    </Card>
  );
}

function describeCrd({
  name,
  state,
  versionsAdded,
  versionsRemoved,
  added,
  removed,
  tightened,
}: CrdChange): string {
  const some = (items: string[]) => someOf(items, FIELDS_SHOWN);
  if (state === 'new')
    return t('{{name}} is new, with {{versions}}.', { name, versions: some(versionsAdded) });
  const [gains, losses] = [
    [...versionsAdded, ...added],
    [...versionsRemoved, ...removed],
  ];
  const parts = [
    gains.length > 0 && t('gains {{items}}', { items: some(gains) }),
    losses.length > 0 && t('loses {{items}}', { items: some(losses) }),
    tightened.length > 0 && t('is stricter about {{items}}', { items: some(tightened) }),
  ].filter(Boolean);
  return `${name} ${parts.join('; ') || t('keeps its fields, with other descriptions, defaults or limits')}.`;
}
