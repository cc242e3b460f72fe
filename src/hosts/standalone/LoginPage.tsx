import { Alert, Button, Card, CardBody, Form, FormGroup, TextInput, Title } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { AUTH_PATHS } from '../../server/protocol.ts';
import { t } from '../../text/translate.ts';
import { Hint } from '../../ui/components/Hint.tsx';
import { logInWithToken } from './backend.ts';
import { useDarkTheme } from './useDarkTheme.ts';

export default function LoginPage({ oidc, cluster }: { oidc: boolean; cluster: string }) {
  useDarkTheme();
  const { pathname, search } = useLocation();
  const [token, setToken] = useState('');
  const login = useMutation({ mutationFn: logInWithToken });
  const oidcUrl = `${AUTH_PATHS.oidc}?${new URLSearchParams({ then: pathname + search }).toString()}`;
  return (
    <main className="oh-login">
      <Card>
        <CardBody className="oh-fields">
          <div>
            <Title headingLevel="h1">{t('Log in to Operator Hub')}</Title>
            <div className="oh-subtle">{cluster}</div>
          </div>
          {oidc && (
            <Button component="a" href={oidcUrl}>
              {t('Log in with single sign-on')}
            </Button>
          )}
          <Form
            onSubmit={(event) => {
              event.preventDefault();
              login.mutate(token);
            }}
          >
            <FormGroup label={t('Token')} fieldId="token">
              <TextInput
                id="token"
                type="password"
                autoComplete="off"
                value={token}
                onChange={(_event, text) => setToken(text)}
              />
              <Hint>
                {t('Any bearer token that the cluster accepts. You can do here what it allows there.')}
              </Hint>
            </FormGroup>
            {login.error && (
              <Alert variant="danger" role="alert" isInline component="h2" title={login.error.message} />
            )}
            <Button
              type="submit"
              variant={oidc ? 'secondary' : 'primary'}
              isDisabled={!token || login.isPending}
            >
              {t('Log in with the token')}
            </Button>
          </Form>
        </CardBody>
      </Card>
    </main>
  );
}
