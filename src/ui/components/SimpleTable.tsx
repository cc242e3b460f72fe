import { Table, Tbody, Td, Th, Thead, Tr } from '@patternfly/react-table';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  columns: string[];
  rows: { key: string; cells: ReactNode[] }[];
}

export function SimpleTable({ label, columns, rows }: Props) {
  return (
    <Table aria-label={label} variant="compact" role="table" className="oh-table">
      <Thead>
        <Tr>
          {columns.map((column) => (
            <Th key={column} modifier="wrap">
              {column}
            </Th>
          ))}
        </Tr>
      </Thead>
      <Tbody>
        {rows.map(({ key, cells }) => (
          <Tr key={key}>
            {cells.map((cell, index) => (
              <Td key={index} dataLabel={columns[index]}>
                <div>{cell}</div>
              </Td>
            ))}
          </Tr>
        ))}
      </Tbody>
    </Table>
  );
}
