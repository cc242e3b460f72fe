import { Card, CardBody, CardTitle, ExpandableSection } from '@patternfly/react-core';
import { useState, type ReactNode } from 'react';
import { createdBy, type Step } from '../../engine/plan.ts';
import { toYamlStream } from '../../kube/yaml.ts';
import { t } from '../../text/translate.ts';
import { Steps } from '../actions/Steps.tsx';
import { YamlView } from '../components/YamlView.tsx';

export function PlanCard({ steps, children }: { steps?: Step[]; children?: ReactNode }) {
  const [showYaml, setShowYaml] = useState(false);
  return (
    <Card component="section" aria-label={t('What will happen')}>
      <CardTitle component="h2">{t('What will happen')}</CardTitle>
      <CardBody className="oh-stack">
        {steps && <Steps steps={steps} />}
        {children}
        {steps && (
          <ExpandableSection
            toggleText={showYaml ? t('Hide YAML') : t('Show YAML')}
            isExpanded={showYaml}
            onToggle={(_event, show) => setShowYaml(show)}
          >
            {showYaml && <YamlView yaml={toYamlStream(createdBy(steps))} />}
          </ExpandableSection>
        )}
      </CardBody>
    </Card>
  );
}
