{ A contestant's solution by a search with a memo. An argument names a mistake for it to make. }
program Student;

const
  Most = 40;
  Stride = Most + 2;
  Cells = Stride * Stride;
  Steps: array[0..3] of Integer = (-Stride, 1, Stride, -1);

type
  Distances = array[0..Cells] of Integer;

var
  Grid: array[0..Cells] of Char;
  FromA, FromB: Distances;
  Memo: array[0..Cells, 0..Cells] of Byte;
  Boards, Side, Row, Column, A, B: Integer;
  Line: String;

procedure Flood(Start: Integer; var Distance: Distances);
var
  Queue: Distances;
  Head, Tail, Way, Next: Integer;
begin
  FillChar(Distance, SizeOf(Distance), 255);
  Distance[Start] := 0; Queue[0] := Start; Head := 0; Tail := 1;
  while Head < Tail do begin
    for Way := 0 to 3 do begin
      Next := Queue[Head] + Steps[Way];
      if (Grid[Next] <> '#') and (Distance[Next] < 0) then begin
        Distance[Next] := Distance[Queue[Head]] + 1; Queue[Tail] := Next; Inc(Tail)
      end
    end;
    Inc(Head)
  end
end;

function Caught(P, Q: Integer): Boolean;
var
  Move, Reply: Integer;
  Answered: Boolean;
begin
  if FromA[P] = FromA[Q] then Caught := P = Q
  else begin
    if Memo[P, Q] = 0 then begin
      Memo[P, Q] := 1;
      for Move := 0 to 3 do
        if FromB[P + Steps[Move]] = FromB[P] - 1 then begin
          Answered := False;
          for Reply := 0 to 3 do
            if FromA[Q + Steps[Reply]] = FromA[Q] - 1 then
              Answered := Answered or Caught(P + Steps[Move], Q + Steps[Reply]);
          if not Answered then Memo[P, Q] := 2
        end
    end;
    Caught := Memo[P, Q] = 1
  end
end;

begin
  Assign(Input, 'joc11.in'); Reset(Input);
  Assign(Output, 'joc11.out'); Rewrite(Output);
  ReadLn(Boards);
  while Boards > 0 do begin
    Dec(Boards);
    ReadLn(Side);
    FillChar(Grid, SizeOf(Grid), '#');
    if ParamStr(1) <> 'stale' then FillChar(Memo, SizeOf(Memo), 0);
    for Row := 1 to Side do begin
      ReadLn(Line);
      for Column := 1 to Side do begin
        Grid[Row * Stride + Column] := Line[Column];
        if Line[Column] = 'A' then A := Row * Stride + Column;
        if Line[Column] = 'B' then B := Row * Stride + Column
      end
    end;
    Flood(A, FromA); Flood(B, FromB);
    if not Odd(FromA[B]) and Caught(A, B) then WriteLn('B') else WriteLn('A')
  end;
  Close(Output)
end.
