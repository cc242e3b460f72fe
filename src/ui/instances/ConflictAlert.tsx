import { Alert, AlertActionLink } from '@patternfly/react-core';
import { editablePart } from '../../actions/instances/save.ts';
import type { Field } from '../../instances/field.ts';
import { masked } from '../../instances/passwords.ts';
import { differences, pathKey, textOfValue, valueAt } from '../../instances/path.ts';
import type { Manifest } from '../../kube/objects.ts';
import { t } from '../../text/translate.ts';
import { SimpleTable } from '../components/SimpleTable.tsx';

interface Props {
  base: Manifest;
  theirs: Manifest;
  mine: Manifest;
  roots: Field[];
  onContinue: (keepMine: boolean) => void;
}

export function ConflictAlert({ base, theirs, mine, roots, onContinue }: Props) {
  const shown = [base, theirs, mine].map((object) => masked(object, roots).object);
  const rows = differences(editablePart(base), editablePart(theirs)).map(({ path }) => ({
    key: pathKey(path),
    cells: [
      pathKey(path),
      ...shown.map((object, index) => (
        <span key={index} className="oh-clamped">
          {textOfValue(valueAt(object, path))}
        </span>
      )),
    ],
  }));
  const links = (
    <>
      <AlertActionLink onClick={() => onContinue(true)}>
        {t('Make my changes on top of theirs')}
      </AlertActionLink>
      <AlertActionLink onClick={() => onContinue(false)}>{t('Discard my changes')}</AlertActionLink>
    </>
  );
  return (
    <Alert
      variant="warning"
      role="alert"
      isInline
      component="h2"
      title={t('Someone else has changed this since you began. Nothing was saved.')}
      actionLinks={links}
    >
      <SimpleTable
        label={t('Their changes')}
        columns={[t('Field'), t('Before'), t('Theirs'), t('Yours')]}
        rows={rows}
      />
    </Alert>
  );
}
