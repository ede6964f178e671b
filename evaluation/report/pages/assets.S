// Builds the report's files into the program, as strings, so that it needs none at run time.
.macro text name, file
  .section .rodata
  .global \name
\name:
  .incbin "\file"
  .byte 0
.endm

text kRunPage, run.html
text kRunScript, run.js
text kPaperPage, paper.html
text kPaperScript, paper.js
text kTablePart, table.html
text kPageStyle, style.css
text kPageScript, page.js
text kPlotly, plotly.min.js

.section .note.GNU-stack, "", @progbits
