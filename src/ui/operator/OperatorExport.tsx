import { toYamlStream } from '../../kube/yaml.ts';
import { exportOperator } from '../../observer/exportOperator.ts';
import { t } from '../../text/translate.ts';
import { useOnce } from '../actions/useOnce.ts';
import { YamlView } from '../components/YamlView.tsx';

export function OperatorExport({ namespace, name }: { namespace: string; name: string }) {
  const { data, error } = useOnce((client) => exportOperator(client, namespace, name));
  return (
    <div className="oh-stack">
      <p>
        {error?.message ??
          t(
            'Applying this elsewhere installs the same operator. "operator-hub export --kustomize" writes it as a folder.',
          )}
      </p>
      {data && <YamlView yaml={toYamlStream(data)} />}
    </div>
  );
}
