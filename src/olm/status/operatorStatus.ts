import type { Snapshot } from '../../kube/snapshot.ts';
import { healthOf, type Health } from '../../model/health.ts';
import { checkOperator } from '../classic/installation.ts';
import type { Operator } from '../operators.ts';

export const statusOf = (operator: Operator, snapshot: Snapshot): Health =>
  healthOf(checkOperator(operator, snapshot));

export const isRunning = (_operator: Operator, { running }: Health): boolean => running;
