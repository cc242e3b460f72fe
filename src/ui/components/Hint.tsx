import { FormHelperText, HelperText, HelperTextItem } from '@patternfly/react-core';
import type { ReactNode } from 'react';

export function Hint({ children, warning }: { children: ReactNode; warning?: boolean }) {
  return (
    <FormHelperText>
      <HelperText>
        <HelperTextItem variant={warning ? 'warning' : 'default'}>{children}</HelperTextItem>
      </HelperText>
    </FormHelperText>
  );
}
