import type { InstallRequest } from '../../actions/install/request.ts';
import type { InstallChoices } from '../../engine/request.ts';
import { INSTALL_MODES } from '../../olm/bundle/installModes.ts';

/** So that a reload during an install comes back to that install, and not to the defaults for a second one. */
export function paramsOf({
  channel,
  entry,
  mode,
  namespace,
  targets,
  approval,
}: InstallRequest): URLSearchParams {
  return new URLSearchParams({
    channel: channel.name,
    csv: entry.name,
    mode,
    namespace,
    watch: targets.join(),
    approval,
  });
}

export const choicesIn = (params: URLSearchParams): InstallChoices => ({
  channel: params.get('channel') ?? undefined,
  csv: params.get('csv') ?? undefined,
  mode: INSTALL_MODES.find((mode) => mode === params.get('mode')),
  namespace: params.get('namespace') ?? undefined,
  watched: params.get('watch')?.split(',').filter(Boolean),
  approval: (['Automatic', 'Manual'] as const).find((approval) => approval === params.get('approval')),
});
