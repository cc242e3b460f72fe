import { exportOperator } from '../../actions/exportOperator';
import { toYamlStream } from '../../actions/yaml';
import { t } from '../../text/translate';
import { useOnce } from '../actions/useOnce';
import { YamlView } from '../components/YamlView';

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
