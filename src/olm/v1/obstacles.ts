import type { Obstacle } from '../../model/package.ts';
import { t } from '../../text/translate.ts';

export function describeObstacle(obstacle: Obstacle): string {
  switch (obstacle) {
    case 'dependencies':
      return t('It depends on other operators, which OLM v1 does not resolve.');
    case 'api-services':
      return t('It brings an APIService, which OLM v1 does not support.');
    case 'not-all-namespaces':
      return t(
        'It cannot watch all namespaces, which OLM v1 needs unless its feature SingleOwnNamespaceInstallSupport is on.',
      );
    case 'no-single-namespace':
      return t('It can watch neither all namespaces nor a single one.');
  }
}
