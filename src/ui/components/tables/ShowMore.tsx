import { Button } from '@patternfly/react-core';
import { t } from '../../../text/translate.ts';

export function ShowMore({ hidden, onClick }: { hidden: number; onClick: () => void }) {
  return (
    hidden > 0 && (
      <div>
        <Button variant="link" isInline onClick={onClick}>
          {t('Show more ({{hidden}} left)', { hidden })}
        </Button>
      </div>
    )
  );
}
