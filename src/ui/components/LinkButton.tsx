import { Button, type ButtonProps } from '@patternfly/react-core';
import { useHref, useLinkClickHandler } from 'react-router';

export function LinkButton({ to, ...props }: { to: string } & Pick<ButtonProps, 'variant' | 'children'>) {
  return (
    <Button
      {...props}
      component="a"
      href={useHref(to)}
      onClick={useLinkClickHandler<HTMLButtonElement>(to)}
    />
  );
}
