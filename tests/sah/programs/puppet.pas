{ Does what its arguments say. Any other word is a move. }
program Puppet;

uses Sah, Dos;

var
  At: Integer;
  Word: String;
  Calls: Text;
begin
  for At := 1 to ParamCount do
  begin
    Word := ParamStr(At);
    if Word = 'init' then
      WriteLn(init)
    else if Word = 'black' then
      WriteLn(blackmove)
    else if Word = 'crash' then
      RunError(201)
    else if Word = 'loop' then
      repeat until False
    else if Word = 'flood' then
      repeat Write('':200) until False
    else if Word = 'boast' then
    begin
      Write('whitemove DC8'#10'won'#10'win'#10);
      Write(StdErr, 'whitemove DC8'#10'won'#10'win'#10);
    end
    else if Word = 'garble' then
    begin
      Assign(Calls, GetEnv('GAMECORE_SAH_CALLS'));
      Rewrite(Calls);
      WriteLn(Calls, 'won');
      Close(Calls);
    end
    else
      whitemove(Word);
  end;
  WriteLn('the end');
end.
