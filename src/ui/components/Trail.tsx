import { Breadcrumb, BreadcrumbItem } from '@patternfly/react-core';
import { Link } from 'react-router';

export function Trail({ links, current }: { links: [title: string, path: string][]; current: string }) {
  return (
    <Breadcrumb>
      {links.map(([title, path]) => (
        <BreadcrumbItem
          key={path}
          render={({ className }) => (
            <Link className={className} to={path}>
              {title}
            </Link>
          )}
        />
      ))}
      <BreadcrumbItem isActive>{current}</BreadcrumbItem>
    </Breadcrumb>
  );
}
