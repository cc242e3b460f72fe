import { Content } from '@patternfly/react-core';
import { memo } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { t } from '../../text/translate.ts';
import { ExternalLink } from './ExternalLink.tsx';
import { isTame } from './tameMarkdown.ts';

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Loading a remote image would tell its owner who is looking.
  img: ({ alt }) => alt,
  h1: 'h2',
};

const PLUGINS = [remarkGfm];

/** HTML in a description is shown as the text that it is. */
export const Description = memo(function Description({ markdown }: { markdown?: string }) {
  if (markdown && !isTame(markdown)) return <pre className="oh-quote">{markdown}</pre>;
  return (
    <Content className="oh-description">
      <Markdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {markdown || t('This operator has no description.')}
      </Markdown>
    </Content>
  );
});
