import { auditOperators } from '../../actions/audit.ts';
import type { KubeconfigChoice } from '../../kubeconfig/load.ts';
import { connectToOlm } from '../cluster.ts';
import { rightInWords } from '../dialogue.ts';
import { expectNamespace } from '../names.ts';
import { print, printJson, report } from '../terminal.ts';

export async function audit(
  options: KubeconfigChoice & { namespace?: string; json?: boolean },
): Promise<void> {
  const { namespace, json } = options;
  if (namespace !== undefined) expectNamespace(namespace);
  const { client } = await connectToOlm(options);
  const result = await auditOperators(client, namespace);
  if (json) return printJson(result);
  for (const operator of result.operators) {
    print(`${operator.namespace}/${operator.package}: ${operator.summary}`);
    for (const { name, rights } of operator.serviceAccounts) {
      print(`  ServiceAccount ${name}`);
      for (const right of rights) print(`    ${rightInWords(right)}`);
    }
  }
  if (result.operators.length === 0) report(`Found no operator in ${namespace ?? 'any namespace'}.`);
  if (result.unread.length > 0)
    report(`You may not list these across the cluster: ${result.unread.join(', ')}.`);
}
