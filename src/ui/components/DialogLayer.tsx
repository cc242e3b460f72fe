import { createContext, useCallback, useContext, useState, type ReactNode } from 'react';

type ShowDialog = (render: (close: () => void) => ReactNode) => void;

const Context = createContext<ShowDialog>(() => undefined);

/** Holds a dialog that must outlive the button that opened it, as a repair outlives its finding. */
export function DialogLayer({ children }: { children: ReactNode }) {
  const [dialog, setDialog] = useState<ReactNode>();
  const show = useCallback<ShowDialog>((render) => setDialog(render(() => setDialog(undefined))), []);
  return (
    <Context.Provider value={show}>
      {children}
      {dialog}
    </Context.Provider>
  );
}

export const useDialog = (): ShowDialog => useContext(Context);
