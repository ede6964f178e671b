// Builds the report's files into the program, as strings, so that it needs none at run time.
.macro text name, file
  .section .rodata
  .global \name
\name:
  .incbin "\file"
  .byte 0
.endm

text kReportPage, page.html
text kReportStyle, style.css
text kReportScript, charts.js
text kPlotly, plotly.min.js

.section .note.GNU-stack, "", @progbits
