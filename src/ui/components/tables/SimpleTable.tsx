import table from '@patternfly/react-styles/css/components/Table/table';
import stacking from '@patternfly/react-styles/css/components/Table/table-grid';
import { memo, type CSSProperties, type ReactNode } from 'react';

// PatternFly's styles on plain elements: its own cells all render and measure again whenever the table does.
const CLASSES = `${table.table} ${table.modifiers.compact} ${stacking.modifiers.gridMd} oh-table`;

interface RowProps {
  columns: string[];
  cells: ReactNode[];
  /** A row that has one is rendered again only when it changes. */
  revision?: string;
}

const Row = memo(
  function Row({ columns, cells }: RowProps) {
    return (
      <tr className={table.tableTr}>
        {cells.map((cell, index) => (
          <td key={index} className={table.tableTd} data-label={columns[index]}>
            <div>{cell}</div>
          </td>
        ))}
      </tr>
    );
  },
  (before, after) => before.revision !== undefined && before.revision === after.revision,
);

interface Props {
  label: string;
  columns: string[];
  /** In percent. With them, a change to one row neither shifts nor lays out the others. */
  widths?: number[];
  rows: ({ key: string } & Omit<RowProps, 'columns'>)[];
}

export function SimpleTable({ label, columns, widths, rows }: Props) {
  return (
    <table
      aria-label={label}
      role="table"
      className={widths ? `${CLASSES} oh-fixed` : CLASSES}
      style={widths && ({ '--oh-columns': widths.map((width) => `${width}%`).join(' ') } as CSSProperties)}
    >
      <thead className={table.tableThead}>
        <tr className={table.tableTr}>
          {columns.map((column) => (
            <th key={column} scope="col" className={`${table.tableTh} ${table.modifiers.wrap}`}>
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className={table.tableTbody}>
        {rows.map(({ key, ...row }) => (
          <Row key={key} {...row} columns={columns} />
        ))}
      </tbody>
    </table>
  );
}
