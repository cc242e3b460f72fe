import { Radio } from '@patternfly/react-core';
import { useId } from 'react';
import type { Clash, Side } from '../../../kube/merge/merge.ts';
import { toYaml } from '../../../kube/yaml.ts';
import { t } from '../../../text/translate.ts';
import { SimpleTable } from './SimpleTable.tsx';

interface Props {
  /** All of them, also those that `choices` settles, so that a choice can be changed. */
  clashes: Clash[];
  choices: Record<string, Side>;
  onChoose: (path: string, side: Side) => void;
}

/** What the user and someone else both changed, with a choice between the two for each. */
export function ClashTable({ clashes, choices, onChoose }: Props) {
  const id = useId();
  const rows = clashes.map((clash, index) => {
    const { path } = clash;
    const option = (side: Side, label: string) => (
      <div className="oh-checks">
        <Radio
          id={`${id}-${index}-${side}`}
          name={`${id}-${index}`}
          label={
            <>
              {label}
              <span className="pf-v6-screen-reader">: {path}</span>
            </>
          }
          isChecked={choices[path] === side}
          onChange={() => onChoose(path, side)}
        />
        <Value value={clash[side]} />
      </div>
    );
    return {
      key: path,
      cells: [
        <span key="path" className="oh-wrap">
          {path}
        </span>,
        <Value key="base" value={clash.base} />,
        option('theirs', t('Keep theirs')),
        option('mine', t('Keep yours')),
      ],
    };
  });
  return (
    <SimpleTable
      label={t('Conflicting changes')}
      columns={[t('Field'), t('Before'), t('Theirs'), t('Yours')]}
      rows={rows}
    />
  );
}

/** A value in full, as YAML. */
export const Value = ({ value }: { value: unknown }) =>
  value === undefined ? (
    <span className="oh-subtle">{t('Not set')}</span>
  ) : (
    <pre className="oh-quote">{toYaml(value).trimEnd()}</pre>
  );
