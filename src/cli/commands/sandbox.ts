import { withSandbox } from '../../sandbox/sandbox.ts';
import { print, report, untilInterrupted } from '../terminal.ts';
import { servePagesUntil, type PageOptions } from './serve.ts';

const NOTICES = {
  standIn: 'Sandbox: Kubernetes is real, but OLM is a stand-in and pods are simulated.',
  noOlm: 'Sandbox: Kubernetes is real, but pods are simulated.',
};

export async function sandbox(
  options: PageOptions & { catalog?: string; olm: boolean; v1?: boolean },
): Promise<void> {
  const interrupted = untilInterrupted();
  try {
    await withSandbox(
      { ...options, report, signal: interrupted },
      async ({ connection, kubeconfig, signal }) => {
        const notice = options.olm || options.v1 ? NOTICES.standIn : NOTICES.noOlm;
        report(`${notice} Ctrl-C stops it and discards everything.`);
        await servePagesUntil(signal, connection, {
          ...options,
          notice,
          onReady: () => print(`KUBECONFIG=${kubeconfig}`),
        });
        signal.throwIfAborted();
      },
    );
  } catch (error) {
    if (!interrupted.aborted) throw error;
  }
}
