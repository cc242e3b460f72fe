import { Alert, Card, CardBody, CardTitle, ExpandableSection, List, ListItem } from '@patternfly/react-core';
import { useState } from 'react';
import { Link } from 'react-router';
import { planAsYaml, type Step } from '../../actions/plan';
import { apisOf } from '../../olm/csv';
import { t } from '../../text/translate';
import { StateIcon } from '../components/StateLabel';
import { YamlView } from '../components/YamlView';
import { usePaths } from '../paths';
import type { InstallReview } from './useInstallReview';

export function InstallPreview({ review, running }: { review: InstallReview; running?: Step }) {
  const paths = usePaths();
  const [showYaml, setShowYaml] = useState(false);
  const { plan, request, blockers, checkError, seesEverywhere } = review;
  const reached = running ? plan.steps.indexOf(running) : -1;
  const kinds = (relation: 'owned' | 'required') =>
    [...new Set(apisOf(request.channel.currentCSVDesc, relation).map(({ kind }) => kind))].join(', ');
  return (
    <>
      <Card component="section" aria-label={t('What will happen')}>
        <CardTitle component="h2">{t('What will happen')}</CardTitle>
        <CardBody className="oh-stack">
          <List component="ol">
            {plan.steps.map(({ title }, index) => (
              <ListItem key={title}>
                {title} {index <= reached && <StateIcon state={index < reached ? 'ready' : 'progressing'} />}
              </ListItem>
            ))}
          </List>
          {kinds('owned') && (
            <p>{t('OLM then adds these APIs to the whole cluster: {{kinds}}.', { kinds: kinds('owned') })}</p>
          )}
          {kinds('required') && (
            <p>
              {t('It also installs operators that provide {{kinds}}, if there are none.', {
                kinds: kinds('required'),
              })}
            </p>
          )}
          {!seesEverywhere && (
            <p className="oh-subtle">
              {t(
                'Not checked: whether an operator in a namespace that you cannot see provides the same APIs.',
              )}
            </p>
          )}
          <ExpandableSection
            toggleText={showYaml ? t('Hide YAML') : t('Show YAML')}
            isExpanded={showYaml}
            onToggle={(_event, show) => setShowYaml(show)}
          >
            {showYaml && <YamlView yaml={planAsYaml(plan)} />}
          </ExpandableSection>
        </CardBody>
      </Card>
      {blockers.length > 0 && (
        <Alert
          variant="danger"
          role="alert"
          isInline
          component="h2"
          title={t('This cannot be installed yet')}
        >
          <div className="oh-stack">
            {blockers.map(({ message, operator }) => (
              <p key={message}>
                {message} {operator && <Link to={paths.operator(operator)}>{t('View it')}</Link>}
              </p>
            ))}
          </div>
        </Alert>
      )}
      {checkError && (
        <Alert
          variant="warning"
          role="alert"
          isInline
          component="h2"
          title={t('The checks could not be finished')}
        >
          {checkError}
        </Alert>
      )}
    </>
  );
}
