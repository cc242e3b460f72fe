import { Icon, Label, Spinner } from '@patternfly/react-core';
import {
  CheckCircleIcon,
  ExclamationCircleIcon,
  ExclamationTriangleIcon,
  InfoCircleIcon,
  QuestionCircleIcon,
} from '@patternfly/react-icons';
import type { State } from '../../model/state.ts';
import { t } from '../../text/translate.ts';

export const LOOKS = {
  failed: { status: 'danger', icon: <ExclamationCircleIcon />, text: () => t('Failed') },
  warning: { status: 'warning', icon: <ExclamationTriangleIcon />, text: () => t('Needs attention') },
  approval: { status: 'info', icon: <InfoCircleIcon />, text: () => t('Needs approval') },
  progressing: { status: undefined, icon: <Spinner size="sm" aria-hidden />, text: () => t('In progress') },
  unknown: { status: undefined, icon: <QuestionCircleIcon />, text: () => t('Unknown') },
  ready: { status: 'success', icon: <CheckCircleIcon />, text: () => t('Ready') },
} as const;

export function StateLabel({ state }: { state: State }) {
  const { status, icon, text } = LOOKS[state];
  return (
    <Label status={status} icon={icon} variant="outline">
      {text()}
    </Label>
  );
}

export function StateIcon({ state }: { state: State }) {
  const { status, icon, text } = LOOKS[state];
  return (
    <Icon status={status} role="img" aria-label={text()} isInline>
      {icon}
    </Icon>
  );
}
