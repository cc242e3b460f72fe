import { Button, Checkbox } from '@patternfly/react-core';
import { memo, useId, useMemo, useState } from 'react';
import { FACETS, type Facet, type FacetCounts, type Selection } from '../../catalog/facets.ts';
import type { PackageSummary } from '../../catalog/summary.ts';
import type { InstallMode } from '../../model/bundle.ts';
import { catalogKey } from '../../model/package.ts';
import { featureLabel, isFeature, SEPARATE_SUBSCRIPTION } from '../../olm/bundle/features.ts';
import { modeLabel } from '../../olm/bundle/installModes.ts';
import { t } from '../../text/translate.ts';

const SHOWN_AT_FIRST = 6;

const TITLES: Record<Facet, () => string> = {
  installed: () => t('Install state'),
  category: () => t('Category'),
  source: () => t('Source'),
  provider: () => t('Provider'),
  capability: () => t('Capability level'),
  mode: () => t('Install mode'),
  feature: () => t('Features'),
  edition: () => t('Subscription needed'),
};

interface Props {
  packages: PackageSummary[];
  counts: FacetCounts;
  selection: Selection;
  onChange: (changes: Partial<Selection>) => void;
}

export const FacetPanel = memo(function FacetPanel({ packages, counts, selection, onChange }: Props) {
  const sources = useMemo(() => sourceLabels(packages), [packages]);
  const labels: Partial<Record<Facet, (value: string) => string | undefined>> = {
    installed: (value) => (value === 'yes' ? t('Installed') : t('Not installed')),
    source: (value) => sources.get(value),
    edition: (value) => (value === SEPARATE_SUBSCRIPTION ? t('A separate one') : value),
    mode: (value) => modeLabel(value as InstallMode),
    feature: (value) => (isFeature(value) ? featureLabel(value) : value),
  };
  return (
    <div className="oh-catalog__facets" role="group" aria-label={t('Filters')}>
      {FACETS.filter((facet) => counts[facet].size > 0).map((facet) => (
        <FacetGroup
          key={facet}
          title={TITLES[facet]()}
          counts={counts[facet]}
          selected={selection[facet]}
          labelOf={(value) => labels[facet]?.(value) ?? value}
          onChange={(values) => onChange({ [facet]: values })}
        />
      ))}
    </div>
  );
});

/** Catalogs that share a display name are told apart by their own. */
function sourceLabels(packages: PackageSummary[]): Map<string, string> {
  const names = [...new Map(packages.map((summary) => [catalogKey(summary), summary.source]))];
  const isShared = (name: string) => names.filter(([, other]) => other === name).length > 1;
  return new Map(names.map(([key, name]) => [key, isShared(name) ? `${name} (${key})` : name]));
}

interface GroupProps {
  title: string;
  counts: Map<string, number>;
  selected: string[];
  labelOf: (value: string) => string;
  onChange: (values: string[]) => void;
}

function FacetGroup({ title, counts, selected, labelOf, onChange }: GroupProps) {
  const id = useId();
  const [expanded, setExpanded] = useState(false);
  const ranked = [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1));
  const shown = ranked.filter(
    ([value], index) => expanded || index < SHOWN_AT_FIRST || selected.includes(value),
  );
  return (
    <fieldset className="oh-facet">
      <legend>{title}</legend>
      {shown.map(([value, count], index) => (
        <Checkbox
          key={value}
          id={`${id}-${index}`}
          isChecked={selected.includes(value)}
          onChange={(_event, checked) =>
            onChange(checked ? [...selected, value] : selected.filter((other) => other !== value))
          }
          label={
            <>
              {labelOf(value)} <span className="oh-subtle">({count})</span>
            </>
          }
        />
      ))}
      {(expanded || shown.length < ranked.length) && (
        <Button variant="link" isInline onClick={() => setExpanded(!expanded)}>
          {expanded ? t('Show fewer') : t('Show all {{total}}', { total: ranked.length })}
        </Button>
      )}
    </fieldset>
  );
}
