import { Icon, Label, Spinner } from '@patternfly/react-core';
import {
  CheckCircleIcon,
  ExclamationCircleIcon,
  ExclamationTriangleIcon,
  InfoCircleIcon,
  QuestionCircleIcon,
} from '@patternfly/react-icons';
import { stateName, type State } from '../../model/state.ts';

export const LOOKS = {
  failed: { status: 'danger', icon: <ExclamationCircleIcon /> },
  warning: { status: 'warning', icon: <ExclamationTriangleIcon /> },
  approval: { status: 'info', icon: <InfoCircleIcon /> },
  progressing: { status: undefined, icon: <Spinner size="sm" aria-hidden /> },
  unknown: { status: undefined, icon: <QuestionCircleIcon /> },
  ready: { status: 'success', icon: <CheckCircleIcon /> },
} as const;

export function StateLabel({ state }: { state: State }) {
  const { status, icon } = LOOKS[state];
  return (
    <Label status={status} icon={icon} variant="outline">
      {stateName(state)}
    </Label>
  );
}

export function StateIcon({ state }: { state: State }) {
  const { status, icon } = LOOKS[state];
  return (
    <Icon status={status} role="img" aria-label={stateName(state)} isInline>
      {icon}
    </Icon>
  );
}
