"""These modules turn the bytes of a text file, a workbook or a MATLAB file into rows of cells."""
