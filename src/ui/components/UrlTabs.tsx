import { Tab, Tabs, TabTitleText } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { useUrlParams } from './useUrlParams.ts';

/** Only the open tab is rendered, and the URL says which that is. */
export function UrlTabs({ tabs }: { tabs: { key: string; title: string; content: ReactNode }[] }) {
  const [params, setParams] = useUrlParams();
  const active = tabs.find(({ key }) => key === params.get('tab')) ?? tabs[0];
  return (
    <Tabs activeKey={active?.key} onSelect={(_event, key) => setParams({ tab: String(key) })}>
      {tabs.map(({ key, title, content }) => (
        <Tab key={key} eventKey={key} title={<TabTitleText>{title}</TabTitleText>}>
          <div className="oh-tab">{key === active?.key && content}</div>
        </Tab>
      ))}
    </Tabs>
  );
}
